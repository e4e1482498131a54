// combat.xml in mistreevous, with the inputs of combat.c. Prints nanoseconds and started actions for each agent and step.
//
// It has no reactive nodes, so guards stand in for them. A guard that fails throws, which is slow: each branch is
// therefore chosen by plain conditions, and guarded only while it runs. A pre-empted action ends the tree's run, and
// the next step picks the new branch, so the count of actions only comes close to ours.
"use strict";
const { BehaviourTree, State, convertMDSLToJSON } = require("mistreevous");

const act = (ticks, guard) => `action [Act, ${ticks}] entry(Begin) ${guard ? `while(${guard}) then succeed` : ""}`;

const definition = convertMDSLToJSON(`root { selector {
    sequence { condition [IsDead] ${act(60, "IsDead")} }
    sequence { condition [HealthLow] condition [HasTarget]
        selector while(Recovers) then succeed { sequence { condition [HasPotion] ${act(20)} } ${act(45)} }
    }
    sequence { condition [HasTarget] selector {
        sequence { condition [DistMid] condition [Stunned] condition [FacingAway] condition [Los] ${act(25, "Stabs")} }
        sequence { condition [DistNear] ${act(15, "Strikes")} }
        sequence { condition [DistMid] condition [Los] ${act(30, "Shoots")} }
        ${act(90, "Chases")}
    } }
    sequence while(Patrols) then succeed { ${act(120)} ${act(40)} }
} }`);

let starts = 0;

class Fighter {
    constructor(index) {
        this.index = index;
        this.ticks = 0;
        this.draw(0);
        this.tree = new BehaviourTree(definition, this);
    }

    draw(step) {
        const first = mix(Math.imul(this.index, 0x9e3779b1) + step);
        const second = mix(first);
        this.hp = first % 100;
        this.distance = ((second >>> 8) % 120) / 10;
        this.target = (second & 7) !== 0;
        this.potion = (second & 8) !== 0;
        this.stunned = (second & 48) === 0;
        this.away = (second & 64) !== 0;
        this.los = first >>> 30 !== 0;
    }

    IsDead() { return this.hp <= 0; }
    HealthLow() { return this.hp < 30; }
    DistNear() { return this.distance < 3; }
    DistMid() { return this.distance >= 3 && this.distance <= 8; }
    HasTarget() { return this.target; }
    HasPotion() { return this.potion; }
    Stunned() { return this.stunned; }
    FacingAway() { return this.away; }
    Los() { return this.los; }

    Recovers() { return !this.IsDead() && this.HealthLow() && this.target; }
    Fights() { return !this.HealthLow() && this.target; }
    Aims() { return this.Fights() && this.DistMid() && this.los; }
    Stabs() { return this.Aims() && this.stunned && this.away; }
    Strikes() { return this.Fights() && this.DistNear(); }
    Shoots() { return this.Aims() && !(this.stunned && this.away); }
    Chases() { return this.Fights() && !this.DistNear() && !this.Aims(); }
    Patrols() { return !this.IsDead() && !this.target; }

    Begin() {
        this.ticks = 0;
        starts++;
    }

    Act(ticks) {
        return ++this.ticks < ticks ? State.RUNNING : State.SUCCEEDED;
    }
}

function mix(bits) {
    bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
    bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
    return (bits ^ (bits >>> 16)) >>> 0;
}

function run(fighters, firstStep, steps) {
    for (let step = firstStep; step < firstStep + steps; step++) {
        for (let index = (30 - (step % 30)) % 30; index < fighters.length; index += 30) {
            fighters[index].draw(step);
        }
        for (const fighter of fighters) {
            fighter.tree.step();
        }
    }
}

// The lesser of the wall's time and the CPU's, so that neither other programs nor the collector's threads count.
function measure(fighters, firstStep, steps) {
    const wall = process.hrtime.bigint();
    const cpu = process.cpuUsage();
    run(fighters, firstStep, steps);
    const used = process.cpuUsage(cpu);
    return Math.min(Number(process.hrtime.bigint() - wall), (used.user + used.system) * 1000);
}

const [count, rounds, steps] = process.argv.slice(2).map(Number);
const fighters = Array.from({ length: count }, (_, index) => new Fighter(index));
run(fighters, 0, 2 * steps);
starts = 0;
const times = Array.from({ length: rounds }, (_, round) => measure(fighters, (2 + round) * steps, steps));
times.sort((one, other) => one - other);
console.log(times[rounds >> 1] / count / steps, starts / count / steps / rounds);
