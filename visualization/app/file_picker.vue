<template>
  <div class="picker" @dragover.prevent="over = true" @dragleave="over = false" @drop.prevent="drop">
    <input ref="input" type="file" :accept="accept" hidden @change="choose" />
    <v-text-field :label="label" :value="name" :error-messages="problem" readonly dense outlined
      hide-details="auto" placeholder="Choose a file, or drop it here"
      :background-color="over ? 'blue lighten-5' : ''" prepend-inner-icon="mdi-paperclip"
      :append-icon="name ? 'mdi-close' : ''" @click:append="read(null)"
      @click="open" @keydown.enter.prevent="open" @keydown.space.prevent="open" />
  </div>
</template>
<script>
module.exports = {
  data: () => ({ name: "", problem: [], over: false }),
  created() {
    this.name = this.held;
  },
  watch: {
    held(name) {
      this.name = name;
    },
  },
  methods: {
    open() {
      this.$refs.input.click();
    },
    choose({ target }) {
      if (target.files.length) this.read(target.files[0]);
      target.value = ""; // or the browser stays silent when the same file is picked again
    },
    drop({ dataTransfer }) {
      this.over = false;
      if (dataTransfer.files.length) this.read(dataTransfer.files[0]);
    },
    read(file) {
      if (!file) return this.withdraw([]);
      if (file.size > this.most_bytes) {
        return this.withdraw([`This page takes files of up to ${this.most_bytes / 1e6} MB.`]);
      }
      const reader = new FileReader();
      reader.onerror = () => this.withdraw(["That could not be opened. Choose one saved file."]);
      reader.onload = () => {
        [this.name, this.problem] = [file.name, []];
        this.picked([file.name, reader.result.split(",")[1] || ""]);
      };
      reader.readAsDataURL(file);
    },
    withdraw(problem) {
      [this.name, this.problem] = ["", problem];
      this.picked(null);
    },
  },
};
</script>
