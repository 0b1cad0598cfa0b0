// jQuery UI looks for a global, which must be set before its import runs.
import $ from "jquery";

window.jQuery = $;
export default $;
