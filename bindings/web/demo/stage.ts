import * as THREE from "three";
import type { World } from "tinderwild";

/** One of the page's two scenes. */
export interface Stage {
  readonly hint: string;
  readonly world: World;
  readonly scene: THREE.Scene;
  readonly camera: THREE.PerspectiveCamera;
  point(ray: THREE.Raycaster, isPressed: boolean): void;
  /** Copies the world into the scene, and gives a few words about it. */
  show(fraction: number, seconds: number): string;
}

/** A backdrop that runs through some colors from the top of the page to its foot. */
export function gradient(colors: string[]): THREE.Texture {
  const canvas = new OffscreenCanvas(1, 256);
  const context = canvas.getContext("2d");
  if (context) {
    const fill = context.createLinearGradient(0, 0, 0, 256);
    colors.forEach((color, index) => {
      fill.addColorStop(index / (colors.length - 1), color);
    });
    context.fillStyle = fill;
    context.fillRect(0, 0, 1, 256);
  }
  const texture = new THREE.CanvasTexture(canvas);
  texture.colorSpace = THREE.SRGBColorSpace;
  return texture;
}

export function instanced(shape: THREE.BufferGeometry): THREE.InstancedBufferGeometry {
  const geometry = new THREE.InstancedBufferGeometry().setIndex(shape.index);
  geometry.attributes = shape.attributes;
  return geometry;
}
