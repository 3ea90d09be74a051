// Zooming and panning: the transform from plane units to map pixels.
import { getElement, setAttributes } from "./dom.js";

const MAX_ZOOM = 40;
const DRAG_THRESHOLD_PIXELS = 5;

export const camera = {
  size: [1, 1],
  zoom: 1,
  centre: [0.5, 0.5],
  width: 1,
  height: 1,
  /** Whether the last pointer gesture was a drag and not a click. */
  dragged: false,
  onmove: () => {},

  get scale() {
    return this.zoom * Math.min(this.width / this.size[0], this.height / this.size[1]);
  },
  toPixels([x, y]) {
    const { scale, centre } = this;
    return [this.width / 2 + (x - centre[0]) * scale, this.height / 2 + (y - centre[1]) * scale];
  },
  isVisible([x, y], margin = 0) {
    return x >= margin && y >= margin && x <= this.width - margin && y <= this.height - margin;
  },
  resetView(size) {
    Object.assign(this, { size, zoom: 1, centre: size.map((side) => side / 2) });
  },
  resize({ clientWidth, clientHeight }) {
    Object.assign(this, { width: clientWidth || 1, height: clientHeight || 1 });
  },
  /** Zoom by `factor` around the pixel `[x, y]`, then pan by `shift` pixels. */
  move(factor, [x, y] = [this.width / 2, this.height / 2], shift = [0, 0]) {
    const previousScale = this.scale;
    this.zoom = Math.min(MAX_ZOOM, Math.max(1, this.zoom * factor));
    this.centre = [x - this.width / 2, y - this.height / 2].map((offset, axis) => {
      const unclampedCentre =
        this.centre[axis] + offset / previousScale - (offset + shift[axis]) / this.scale;
      const halfExtent =
        Math.min(this.size[axis], [this.width, this.height][axis] / this.scale) / 2;
      return Math.min(this.size[axis] - halfExtent, Math.max(halfExtent, unclampedCentre));
    });
    this.onmove();
  },
  panTo(point) {
    const [x, y] = this.toPixels(point);
    if (!this.isVisible([x, y], 12))
      this.move(1, undefined, [this.width / 2 - x, this.height / 2 - y]);
  },
};

export function getEventPixel({ clientX, clientY }) {
  const { left, top } = getElement("map").getBoundingClientRect();
  return [clientX - left, clientY - top];
}

export const computePixelDistance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** Zoom on wheel and pinch gestures in `node`, and pan on mouse or touch drags. */
export function addGestureHandlers(node) {
  const activePointers = new Map();
  const releasePointer = (event) => activePointers.delete(event.pointerId);
  setAttributes(node, {
    onwheel(event) {
      // At minimum zoom, a wheel-down event without Ctrl scrolls the page instead.
      if (camera.zoom === 1 && event.deltaY > 0 && !event.ctrlKey) return;
      event.preventDefault();
      camera.move(
        Math.exp(-Math.max(-100, Math.min(100, event.deltaY)) / 300),
        getEventPixel(event),
      );
    },
    onpointerdown(event) {
      activePointers.set(event.pointerId, getEventPixel(event));
      camera.dragged = activePointers.size > 1;
    },
    onpointermove(event) {
      const previousPixel = activePointers.get(event.pointerId);
      const currentPixel = previousPixel && getEventPixel(event);
      if (
        !previousPixel ||
        (!camera.dragged &&
          computePixelDistance(previousPixel, currentPixel) < DRAG_THRESHOLD_PIXELS)
      )
        return;
      camera.dragged = true;
      activePointers.set(event.pointerId, currentPixel);
      const otherPointer = [...activePointers.values()].find((pixel) => pixel !== currentPixel);
      if (otherPointer)
        camera.move(
          computePixelDistance(currentPixel, otherPointer) /
            (computePixelDistance(previousPixel, otherPointer) || 1),
          otherPointer,
        );
      else
        camera.move(1, currentPixel, [
          currentPixel[0] - previousPixel[0],
          currentPixel[1] - previousPixel[1],
        ]);
    },
    onpointerup: releasePointer,
    onpointercancel: releasePointer,
    onpointerleave: releasePointer,
  });
}
