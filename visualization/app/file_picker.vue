<template>
  <v-file-input :label="label" :accept="accept" :error-messages="problem" dense outlined
    hide-details="auto" @change="read" />
</template>
<script>
module.exports = {
  data: () => ({ problem: [] }),
  methods: {
    read(file) {
      const tooLarge = file && file.size > this.most_bytes;
      this.problem = tooLarge ? [`This page takes files of up to ${this.most_bytes / 1e6} MB.`] : [];
      if (!file || tooLarge) return this.picked(null);
      const reader = new FileReader();
      reader.onload = () => this.picked([file.name, reader.result.split(",")[1] || ""]);
      reader.readAsDataURL(file);
    },
  },
};
</script>
