import IMask from "imask";
import { stage } from "./stage.js";

const masked = (label, options, value = "") => (root) => {
  root.innerHTML = `<label>${label} <input value="${value}"></label>`;
  const mask = IMask(root.querySelector("input"), options);
  return { state: () => mask.unmaskedValue, dispose: () => mask.destroy() };
};

const phone = { mask: "(000) 000-0000" };
const amount = { mask: Number, scale: 2, radix: ".", thousandsSeparator: "," };

stage({
  "phone-digits": masked("Phone", phone),
  "phone-formed": masked("Phone", phone),
  "blanks-digits": masked("Phone", { ...phone, lazy: false }),
  "blanks-formed": masked("Phone", { ...phone, lazy: false }),
  prefix: masked("Phone", { mask: "+{7} (000) 000-00-00", lazy: false }),
  "amount-digits": masked("Amount", amount),
  "amount-formed": masked("Amount", amount),
  date: masked("Birthday", { mask: Date, lazy: false }),
  "card-replace": masked("Card", { mask: "0000 0000 0000 0000" }, "5555 4444 3333 1111"),
  letters: masked("Postcode", { mask: "00000" }),
});
