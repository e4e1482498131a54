// 3,000 fish in a tornado. The library's instance buffer goes to the GPU as it is.
import * as THREE from "three";
import * as tw from "tinderwild";
import { gradient, instanced, type Stage } from "./stage.js";

const FISH = 3000;

const vertexShader = `
  attribute vec3 place, heading;
  attribute vec2 look, motion;
  varying vec3 worldNormal, worldPlace;
  varying float back;

  void main() {
    float toTail = 0.5 - position.z;
    float sway = 0.13 * toTail * toTail * sin(6.2832 * motion.x / 65536.0 - 4.0 * toTail);
    vec3 side = normalize(cross(vec3(0.0, 1.0, 0.001), heading));
    mat3 turn = mat3(side, cross(heading, side), heading);
    worldPlace = place + turn * (position + vec3(sway, 0.0, 0.0)) * 0.8 * look.y / 1024.0;
    worldNormal = turn * normalize(normal + vec3(0.0, 0.0, 4.0 * sway * normal.x));
    back = normal.y + 0.08 * look.x;
    gl_Position = projectionMatrix * viewMatrix * vec4(worldPlace, 1.0);
  }`;

const fragmentShader = `
  varying vec3 worldNormal, worldPlace;
  varying float back;

  void main() {
    vec3 toEye = normalize(cameraPosition - worldPlace), sun = normalize(vec3(0.4, 0.8, 0.45));
    vec3 normal = faceforward(normalize(worldNormal), -toEye, worldNormal);
    vec3 skin = mix(vec3(0.85, 0.93, 0.96), vec3(0.1, 0.3, 0.48), smoothstep(0.35, 0.85, back));
    float light = 0.55 + 0.45 * dot(normal, sun) + 0.012 * worldPlace.y;
    float glint = 0.6 * pow(max(dot(normal, normalize(sun + toEye)), 0.0), 24.0);
    float murk = smoothstep(27.0, 52.0, distance(cameraPosition, worldPlace));
    gl_FragColor = vec4(mix(skin * light + glint, vec3(0.03, 0.27, 0.42), 0.85 * murk), 1.0);
  }`;

/** A spindle that is flattened from the sides, and flares into a tail fin. It is 1 long and faces +z. */
function fishShape(): THREE.BufferGeometry {
  const radii = [0.14, 0.02, 0.07, 0.115, 0.125, 0.085, 0];
  const places = [-0.5, -0.33, -0.17, 0.03, 0.22, 0.39, 0.5];
  const shape = new THREE.LatheGeometry(
    radii.map((radius, i) => new THREE.Vector2(radius, places[i])),
    6,
  );
  shape.rotateX(Math.PI / 2).scale(0.45, 1, 1);
  const points = shape.getAttribute("position");
  for (let i = 0; i < points.count; i++) {
    points.setX(i, points.getZ(i) < -0.4 ? 0 : points.getX(i));
  }
  return shape;
}

export function createReef(library: tw.Library): Stage {
  const world = library.worldCreate();
  const preset = library.flockDefPreset(tw.FLOCK_FISH);
  const vortex = { vortexRadius: 5.5, vortexHeight: 16, vortexThickness: 2, vortexFlare: 0.35 };
  const flock = world.flock.create({ ...preset, ...vortex, count: FISH, speed: 7, size: 1 });
  const home = new THREE.Vector3();
  const goal = new THREE.Vector3();
  world.advance(6, 360);

  // One instance is 8 floats, of which the fourth and the last are pairs of 16-bit numbers.
  const instances = new Float32Array(8 * FISH);
  const floats = new THREE.InstancedInterleavedBuffer(instances, 8);
  const halves = new THREE.InstancedInterleavedBuffer(new Uint16Array(instances.buffer), 16);
  const geometry = instanced(fishShape());
  geometry.setAttribute("place", new THREE.InterleavedBufferAttribute(floats, 3, 0));
  geometry.setAttribute("heading", new THREE.InterleavedBufferAttribute(floats, 3, 4));
  geometry.setAttribute("look", new THREE.InterleavedBufferAttribute(halves, 2, 6));
  geometry.setAttribute("motion", new THREE.InterleavedBufferAttribute(halves, 2, 14));
  const school = new THREE.Mesh(
    geometry,
    new THREE.ShaderMaterial({ vertexShader, fragmentShader, side: THREE.DoubleSide }),
  );
  school.frustumCulled = false;

  const scene = new THREE.Scene().add(school);
  scene.background = gradient(["#2f9fc4", "#0c5f8c", "#063a5e", "#03182b"]);
  const camera = new THREE.PerspectiveCamera(48);
  camera.position.set(0, -5, 32);
  camera.lookAt(0, 0, 0);
  const facing = new THREE.Plane(new THREE.Vector3(0, 0, 1));

  return {
    hint: "Move the pointer to lead the tornado. Press to frighten it.",
    world,
    scene,
    camera,
    point(ray, isPressed) {
      const spot = ray.ray.intersectPlane(facing, new THREE.Vector3());
      if (spot) {
        goal.set(spot.x, 0.3 * spot.y, 0);
      }
      if (spot && isPressed) {
        world.threat.create({ position: [spot.x, spot.y, 4], radius: 6, duration: 0.4 });
      }
    },
    show(fraction, seconds) {
      // Home glides, well below the speed of the fish, so that the tornado keeps its shape on the way.
      home.add(
        goal
          .clone()
          .sub(home)
          .clampLength(0, 2.2 * seconds),
      );
      world.flock.moveHome(flock, home.toArray());
      geometry.instanceCount = world.flock.readInstancesInto(instances, flock, null, fraction);
      floats.needsUpdate = halves.needsUpdate = true;
      return `${geometry.instanceCount.toLocaleString("en-US")} fish`;
    },
  };
}
