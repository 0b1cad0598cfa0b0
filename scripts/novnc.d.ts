// The part of noVNC that the viewer uses, for tsc. The library itself is installed only in the image.
declare module "*/novnc/core/rfb.js" {
  export default class RFB extends EventTarget {
    constructor(target: HTMLElement, url: string, options?: { wsProtocols?: string[] });
    viewOnly: boolean;
    scaleViewport: boolean;
    disconnect(): void;
    sendKey(keysym: number, code: string | null, down: boolean): void;
  }
}
