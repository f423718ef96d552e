<template>
  <div class="run">
    <v-btn color="primary" @click="reset">Reset</v-btn>
    <v-btn color="primary" :title="playing ? 'Pause' : 'Play'" @click="toggle">{{ playing ? "❚❚" : "▶" }}</v-btn>
    <v-btn color="primary" :disabled="playing || goal > 0" @click="send('step')">Step</v-btn>
    <v-btn v-if="long_run" color="primary" outlined :loading="goal > 0" @click="runLong">
      Run {{ long_run.toLocaleString("en") }} questions
    </v-btn>
    <select v-model="pace" aria-label="Speed">
      <option v-for="(_, name) in pauses" :value="name">{{ name }}</option>
    </select>
  </div>
</template>
<script>
module.exports = {
  data: () => ({
    pauses: { slow: 1500, medium: 400, fast: 50 }, // milliseconds from one step to the next
    pace: "fast",
    playing: false,
    goal: 0, // the number of finished questions at which a long run ends
    asked: 0,
    askedAt: 0,
  }),
  created() {
    this.pace = this.speed;
    this.asked = this.status.answered;
  },
  destroyed() {
    this.stop();
  },
  watch: {
    status(now, before) {
      const replaced = now.model !== before.model && this.goal !== Infinity;
      if (replaced || now.finished >= this.goal) this.goal = 0;
      if (now.stopped) this.stop();
      if (now.answered === this.asked) this.carryOn();
    },
  },
  methods: {
    send(action) {
      this.askedAt = performance.now();
      clearTimeout(this.again);
      // A break in the network loses a request or its answer.
      this.again = setTimeout(() => this.status.answered !== this.asked && this.carryOn(), 3000);
      this.request({ action, goal: this.goal, model: this.status.model, number: ++this.asked });
    },
    carryOn() {
      if (this.goal === Infinity) this.goal = this.status.finished + this.long_run;
      if (this.goal) return this.send("run");
      if (!this.playing) return;
      const last = this.asked;
      const next = () => this.playing && this.asked === last && this.send("step");
      // Once the browser is drawing this step, the server may work on the next.
      requestAnimationFrame(() => {
        const wait = this.askedAt + this.pauses[this.pace] - performance.now();
        wait > 0 ? setTimeout(next, wait) : next();
      });
    },
    stop() {
      this.playing = false;
      this.goal = 0;
    },
    toggle() {
      this.goal = 0;
      this.playing = !this.playing;
      if (this.playing) this.send("step");
    },
    reset() {
      this.stop();
      this.send("reset");
    },
    runLong(click) {
      if (this.goal || click.detail > 1) return; // a double click is one click
      this.playing = false;
      this.goal = Infinity; // unknown until the server has applied whatever was just typed
      this.send("wait");
    },
  },
};
</script>
