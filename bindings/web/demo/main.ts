import * as THREE from "three";
import { load } from "tinderwild";
import { createField } from "./field.js";
import { createReef } from "./reef.js";

function element(selector: string): HTMLElement {
  const found = document.querySelector<HTMLElement>(selector);
  if (!found) {
    throw new Error(`the page has no ${selector}`);
  }
  return found;
}

const library = await load();
const canvas = element("canvas");
const status = element("#status");
const buttons = [...document.querySelectorAll("button")];
const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
const speed = Number(new URLSearchParams(location.search).get("speed") ?? 1);
const ray = new THREE.Raycaster();
const stages = { reef: createReef(library), field: createField(library) };
let stage = stages.reef;
let lastTime = 0;

function choose(name: string): void {
  stage = name === "field" ? stages.field : stages.reef;
  buttons.forEach((button) => (button.ariaPressed = String(button.value === name)));
  element("#hint").textContent = stage.hint;
  renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
  renderer.setSize(innerWidth, innerHeight, false);
  stage.camera.aspect = innerWidth / innerHeight;
  stage.camera.updateProjectionMatrix();
  stage.camera.updateMatrixWorld();
  status.dataset.time = String(stage.world.getStats().time);
}

function point(event: PointerEvent): void {
  const place = new THREE.Vector2((2 * event.clientX) / innerWidth - 1, 1 - (2 * event.clientY) / innerHeight);
  ray.setFromCamera(place, stage.camera);
  stage.point(ray, event.buttons !== 0);
}

function frame(time: number): void {
  const seconds = speed * THREE.MathUtils.clamp((time - lastTime) / 1000, 0, 0.1);
  lastTime = time;
  const start = performance.now();
  const { steps, fraction } = stage.world.advance(seconds, Math.ceil(6 * speed));
  const cost = (performance.now() - start) / steps;
  const words = stage.show(fraction, seconds);
  renderer.render(stage.scene, stage.camera);
  if (steps > 0) {
    status.textContent = `${words} · ${cost.toFixed(1)} ms a step`;
    status.dataset.time = String(stage.world.getStats().time);
  }
}

for (const button of buttons) {
  button.addEventListener("click", () => {
    choose(button.value);
  });
}
addEventListener("resize", () => {
  choose(stage === stages.field ? "field" : "reef");
});
canvas.addEventListener("pointermove", point);
canvas.addEventListener("pointerdown", point);
choose("reef");
renderer.setAnimationLoop(frame);
