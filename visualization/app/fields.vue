<template>
  <div class="form">
    <component :is="group.folded ? 'details' : 'section'" v-for="group in groups" :key="group.title">
      <component :is="group.folded ? 'summary' : 'h2'" v-if="group.title">{{ group.title }}</component>
      <p v-if="group.about" class="help">{{ group.about }}</p>
      <div v-for="field in group.fields" :key="field.name" :class="['control', field.kind, `control-${field.name}`]">
        <label class="label" :for="`field-${field.name}`">{{ field.title }}</label>

        <select v-if="field.kind === 'choice'" v-bind="named(field)" :value="shown(field)"
          @change="send(field, $event.target.value)">
          <option v-for="option in field.options" :value="option.value">{{ option.text }}</option>
        </select>
        <div v-else-if="field.kind === 'several'" role="group" v-bind="named(field)" :aria-label="field.title">
          <label v-for="option in field.options">
            <input type="checkbox" :checked="shown(field).includes(option.value)" @change="tick(field, option)" />
            <span>{{ option.text }}<span v-if="option.meaning" class="help">: {{ option.meaning }}</span></span>
          </label>
        </div>
        <input v-else type="text" v-bind="named(field)" :value="shown(field)" :placeholder="field.hint"
          autocomplete="off" @input="draft(field, $event.target.value)" @change="send(field, $event.target.value)" />

        <p v-if="refused(field)" ref="refusal" :id="`refusal-${field.name}`" class="refusal" role="alert">
          {{ refusal.refusal }}
        </p>
        <input v-if="field.stops" type="range" :max="field.stops.length - 1" :value="place(field)"
          :aria-label="field.title" :aria-valuemin="field.stops[0]" :aria-valuemax="field.stops.at(-1)"
          :aria-valuenow="field.stops[place(field)]" :aria-valuetext="shown(field) || field.hint"
          @input="draft(field, field.stops[$event.target.value])"
          @change="send(field, field.stops[$event.target.value])" />
        <p v-if="field.help" :id="`help-${field.name}`" class="help">{{ field.help }} {{ meaning(field) }}</p>
      </div>
    </component>
  </div>
</template>
<script>
module.exports = {
  // A draft is what the visitor has entered and the server has not yet taken.
  data: () => ({ drafts: {}, sent: {}, asked: 0, refusal: null }),
  watch: {
    groups() {
      this.forgetRefusal();
    },
    answer(answer) {
      if (answer.number !== this.asked) return;
      if (this.refusal && this.refusal.name !== answer.name) this.forgetRefusal();
      this.refusal = answer.refusal ? answer : null;
      for (const [name, value] of Object.entries(this.sent)) {
        const toMend = this.refusal && this.refusal.name === name && this.keepsRefused(name);
        if (this.drafts[name] === value && !toMend) this.$delete(this.drafts, name);
      }
      this.sent = {};
      if (this.refusal) this.$nextTick(() => this.$refs.refusal[0].scrollIntoView({ block: "nearest" }));
    },
  },
  methods: {
    shown(field) {
      return this.drafts[field.name] ?? field.value;
    },
    place(field) {
      const drafted = field.stops.indexOf(this.shown(field));
      return drafted >= 0 ? drafted : Math.max(field.stops.indexOf(field.value), 0);
    },
    meaning(field) {
      const option = field.kind === "choice" && field.options.find((o) => o.value === this.shown(field));
      return option && option.meaning ? `“${option.text}”: ${option.meaning}` : "";
    },
    named(field) {
      const refused = this.refused(field);
      const describedBy = `${refused ? "refusal" : "help"}-${field.name}`;
      return { id: `field-${field.name}`, "aria-invalid": refused, "aria-describedby": describedBy };
    },
    refused(field) {
      return Boolean(this.refusal) && this.refusal.name === field.name;
    },
    keepsRefused(name) {
      // Text is to be mended, and the arrow keys must be able to pass a refused choice.
      return ["text", "select-one"].includes(this.$el.querySelector(`[id="field-${name}"]`)?.type);
    },
    forgetRefusal() {
      if (!this.refusal) return;
      const { name, value } = this.refusal;
      if (this.drafts[name] === value) this.$delete(this.drafts, name);
      this.refusal = null;
    },
    draft(field, value) {
      this.$set(this.drafts, field.name, value);
    },
    send(field, value) {
      this.draft(field, value);
      this.sent[field.name] = value;
      this.request({ name: field.name, value, number: ++this.asked });
    },
    tick(field, option) {
      const ticked = (value) => this.shown(field).includes(value) !== (value === option.value);
      this.send(field, field.options.map((o) => o.value).filter(ticked));
    },
  },
};
</script>
