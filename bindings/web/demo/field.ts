// A field to set alight. The burn map is a texture that both the ground and the flames read.
import * as THREE from "three";
import type * as tw from "tinderwild";
import { gradient, instanced, type Stage } from "./stage.js";

const SIZE = 96;
const CELLS = 2 * SIZE;
const TUFTS = 16000;

const shared = `
  uniform sampler2D burn;
  uniform float time;
  float scatter(vec2 place) { return fract(sin(dot(place, vec2(12.9898, 78.233))) * 43758.5453); }
  vec4 burnAt(vec3 place) { return texture2D(burn, place.xz / ${String(SIZE)}.0); }`;

const groundShaders = {
  vertexShader: `
    varying vec3 place, color;
    void main() {
      place = position;
      float green = 0.5 + 0.5 * sin(0.13 * place.x + 2.0 * sin(0.09 * place.z));
      color = mix(vec3(0.72, 0.62, 0.33), vec3(0.5, 0.53, 0.26), green) * (0.3 + 0.75 * dot(normal, vec3(-0.5, 0.8, 0.3)));
      gl_Position = projectionMatrix * viewMatrix * vec4(place, 1.0);
    }`,
  fragmentShader: `${shared}
    varying vec3 place, color;
    void main() {
      vec4 cell = burnAt(place);
      float grain = scatter(floor(place.xz * 6.0));
      vec3 ground = mix(color, vec3(0.11, 0.1, 0.09), smoothstep(0.0, 0.35, cell.g)) * (0.88 + 0.2 * grain);
      ground += vec3(0.9, 0.22, 0.02) * cell.a * (0.25 + 0.75 * grain * grain);
      float edge = smoothstep(0.4, 0.5, length(place.xz / ${String(SIZE)}.0 - 0.5));
      gl_FragColor = vec4(ground, 1.0 - edge);
    }`,
};

// Each tuft of the field is a sprite that rises again and again: as a flame while its cell burns, and then as smoke.
const flameShaders = {
  vertexShader: `${shared}
    attribute vec3 tuft;
    varying vec2 corner;
    varying vec4 color;
    void main() {
      float flame = burnAt(tuft).a, chance = scatter(tuft.xz), isSmoke = step(0.8, scatter(tuft.zx));
      float age = fract(time * mix(1.3, 0.22, isSmoke) + chance);
      vec3 place = tuft + mix(vec3(0.9 * age, 0.4 + 2.0 * age, 0.0) * flame, vec3(13.0 * age * age, 1.5 + 11.0 * age, -3.0 * age), isSmoke);
      vec2 size = mix(vec2(0.75, 1.7) * flame * (1.0 - 0.6 * age), vec2(1.5 + 4.0 * age) * step(0.01, flame), isSmoke);
      vec4 fire = vec4(mix(vec3(1.0, 0.62, 0.1), vec3(0.95, 0.2, 0.01), age), 0.75) * (1.0 - age * age);
      color = mix(fire, vec4(0.36, 0.34, 0.33, 1.0) * 0.16 * flame * sin(3.1416 * age), isSmoke);
      corner = position.xy;
      gl_Position = projectionMatrix * (viewMatrix * vec4(place, 1.0) + vec4(corner * size, 0.0, 0.0));
    }`,
  fragmentShader: `
    varying vec2 corner;
    varying vec4 color;
    void main() { gl_FragColor = color * smoothstep(1.0, 0.1, length(corner)); }`,
};

function heightAt(x: number, z: number): number {
  return 2.2 * Math.sin(x / 11) * Math.cos(z / 14) + 1.2 * Math.sin((x + z) / 8);
}

function groundShape(): THREE.BufferGeometry {
  const shape = new THREE.PlaneGeometry(SIZE, SIZE, SIZE, SIZE).rotateX(-Math.PI / 2).translate(SIZE / 2, 0, SIZE / 2);
  const points = shape.getAttribute("position");
  for (let i = 0; i < points.count; i++) {
    points.setY(i, heightAt(points.getX(i), points.getZ(i)));
  }
  shape.computeVertexNormals();
  return shape;
}

function tuftsShape(): THREE.BufferGeometry {
  const tufts = new Float32Array(3 * TUFTS);
  for (let i = 0; i < TUFTS; i++) {
    const turn = 2.39996 * i;
    const radius = 0.45 * SIZE * Math.sqrt(i / TUFTS);
    const [x, z] = [SIZE / 2 + radius * Math.cos(turn), SIZE / 2 + radius * Math.sin(turn)];
    tufts.set([x, heightAt(x, z), z], 3 * i);
  }
  const shape = instanced(new THREE.PlaneGeometry(2, 2));
  shape.instanceCount = TUFTS;
  return shape.setAttribute("tuft", new THREE.InstancedBufferAttribute(tufts, 3));
}

function createWorld(library: tw.Library): tw.World {
  const world = library.worldCreate({ size: [SIZE, SIZE] });
  const side = SIZE + 1;
  world.terrain.set(
    side,
    side,
    Float32Array.from({ length: side * side }, (_, i) => heightAt(i % side, Math.floor(i / side))),
  );
  world.wind.setDef({ velocity: [2.5, -0.8], gust: 0.6, gustSize: 20 });
  world.material.setDef(library.idFromName("dry_grass"), { burnTime: 4, regrowTime: 40, jitter: 0.5, smoke: 0 });
  return world;
}

export function createField(library: tw.Library): Stage {
  const world = createWorld(library);
  const burnMap = world.burnMap.create({ width: CELLS, height: CELLS });
  const texels = new Uint8Array(4 * CELLS * CELLS);
  const burn = new THREE.DataTexture(texels, CELLS, CELLS);
  burn.magFilter = burn.minFilter = THREE.LinearFilter;
  const uniforms = { burn: { value: burn }, time: { value: 0 } };

  const ground = new THREE.Mesh(
    groundShape(),
    new THREE.ShaderMaterial({ ...groundShaders, uniforms, transparent: true }),
  );
  const blending = { transparent: true, premultipliedAlpha: true, depthWrite: false };
  const flames = new THREE.Mesh(tuftsShape(), new THREE.ShaderMaterial({ ...flameShaders, uniforms, ...blending }));
  flames.frustumCulled = false;
  flames.renderOrder = 1;
  const scene = new THREE.Scene().add(ground, flames);
  scene.background = gradient(["#27344d", "#8d7f7c", "#4c4733", "#2c2a1e"]);
  const camera = new THREE.PerspectiveCamera(45);
  camera.position.set(SIZE / 2, 27, SIZE + 6);
  camera.lookAt(SIZE / 2, 0, SIZE / 2);

  return {
    hint: "Click or drag to set the grass alight. It grows back.",
    world,
    scene,
    camera,
    point(ray, isPressed) {
      const [hit] = isPressed ? ray.intersectObject(ground) : [];
      if (hit) {
        world.fire.ignite(library.shapeCircle(hit.point.x, hit.point.z, 1));
      }
    },
    show(_, seconds) {
      burnMap.update();
      burnMap.readInto(texels, { width: CELLS, height: CELLS });
      burn.needsUpdate = true;
      uniforms.time.value += seconds;
      return `${world.fire.getStats().burning.toLocaleString("en-US")} cells burning`;
    },
  };
}
