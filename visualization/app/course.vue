<template>
  <div ref="holder" @click="toLab"></div>
</template>
<script>
module.exports = {
  mounted() {
    this.queue = Promise.resolve();
    this.asked = this.reply.number;
    this.start();
  },
  destroyed() {
    clearTimeout(this.again);
    this.leave();
  },
  watch: {
    course(now, before) {
      if (now.uploads === before.uploads) return;
      this.leave();
      history.pushState(null, "", `?lesson=${encodeURIComponent(now.uploaded)}`);
      this.start();
    },
    reply({ number, html, problem }) {
      if (!(number >= this.waiting?.first)) return;
      clearTimeout(this.again);
      problem ? this.waiting.reject(new Error(problem)) : this.waiting.resolve(html);
    },
  },
  methods: {
    toLab(event) {
      // Loading the page anew would lose what the visitor uploaded in the lab.
      if (!event.target.closest('a[href="./"]') || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.leave();
      history.pushState(null, "", "./");
      dispatchEvent(new PopStateEvent("popstate"));
    },
    start() {
      const startCourse = new Function(`${this.course.player}; return startCourse`)();
      this.$refs.holder.innerHTML = this.course.html;
      this.leave = startCourse(this.$refs.holder.firstElementChild, this.view, "search");
    },
    view(lesson, setting, which) {
      // One request at a time, since Vue would skip a reply that another overtook.
      const send = (resolve, reject) => {
        this.waiting = { first: this.asked + 1, resolve, reject };
        const ask = () => {
          this.again = setTimeout(ask, 3000); // a break in the network loses a request or its reply
          this.request({ number: ++this.asked, lesson, setting, which });
        };
        ask();
      };
      const answer = this.queue.then(() => new Promise(send));
      this.queue = answer.catch(() => {});
      return answer;
    },
  },
};
</script>
