// A Vue application whose rows are keyed by position, with a third-party input mask and sortable list.
import IMask from 'imask';
import Sortable from 'sortablejs';
import { createApp, reactive } from 'vue/dist/vue.esm-browser.prod.js';

window.state = reactive({ draft: '', todos: [], hidesDone: false });

createApp({
  setup: () => ({ state: window.state }),
  mounted() {
    window.phone = IMask(this.$refs.phone, { mask: '+{1} (000) 000-0000' });
    window.price = IMask(this.$refs.price, { mask: Number, thousandsSeparator: ',', radix: '.' });
    new Sortable(this.$refs.native);
    new Sortable(this.$refs.pointer, { forceFallback: true });
  },
  template: `
    <form @submit.prevent="state.todos.unshift({ title: state.draft, done: false }), (state.draft = '')"><input v-model="state.draft" aria-label="New"></form>
    <label><input type="checkbox" v-model="state.hidesDone"> Hide done</label>
    <ul>
      <li v-for="(todo, at) in state.todos.filter(({ done }) => !done || !state.hidesDone)" :key="at">
        <input type="checkbox" v-model="todo.done" aria-label="Done"> {{ todo.title }}
        <button @click="state.todos.splice(state.todos.indexOf(todo), 1)">Remove</button>
      </li>
    </ul>
    <input ref="phone" aria-label="Phone"><input ref="price" aria-label="Price">
    <ol ref="native" id="native"><li v-for="name in ['Ant', 'Bee', 'Cat']" style="height: 40px">{{ name }}</li></ol>
    <ol ref="pointer" id="pointer"><li v-for="name in ['Dog', 'Eel', 'Fox']" style="height: 40px">{{ name }}</li></ol>`,
}).mount('#app');
