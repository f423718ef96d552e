<template>
  <v-btn small outlined @click="copy">{{ copied ? "Copied" : "Copy link" }}</v-btn>
</template>
<script>
module.exports = {
  data: () => ({ copied: false }),
  methods: {
    async copy() {
      const link = `${location.origin}${location.pathname}?${this.query}`;
      try {
        await navigator.clipboard.writeText(link);
        this.copied = true;
        setTimeout(() => (this.copied = false), 1500);
      } catch {
        // Browsers offer the clipboard only to secure pages, which a classroom server is not.
        prompt("This link restores the whole setting:", link);
      }
    },
  },
};
</script>
