<template>
  <span hidden></span>
</template>
<script>
module.exports = {
  // Solara can only add an address to the history, and Back would then lead here again.
  mounted() {
    const lesson = location.hash.match(/^#(lesson.*)/i); // as a link to the handout has it
    history.replaceState(null, "", `?${lesson ? lesson[1] : this.query}`);
    dispatchEvent(new PopStateEvent("popstate")); // tells Solara's router
  },
};
</script>
