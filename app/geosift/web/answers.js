// What each part of a view last asked and was told, so that nothing is asked or drawn twice.

export class Answers {
  #last = {};

  // `show` is also told whether only the data has changed, and not the question.
  async part(name, given, revision, ask, show) {
    const [question, last] = [JSON.stringify(given), this.#last[name]];
    if (last?.question === question && last.revision === revision) return;
    const answer = await ask(given);
    this.#last[name] = { question, revision, answer: JSON.stringify(answer) };
    const isNews = last?.question === question;
    if (!isNews || last.answer !== this.#last[name].answer) show(answer, isNews);
  }
}
