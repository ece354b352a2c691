@import dev.warren.store.DeadLetterFilter
@import dev.warren.store.HeldDeadLetters.DeadLetterGroup
@param PageContext context
@param DeadLetterGroup cause
@param DeadLetterFilter filter
@template.layout(context = context, title = "Note", section = "Dead letters", narrow = true, content = @`
<div class="heading"><div><h1>Note on a cause</h1><p>Everyone who sees this cause sees its note, also if the cause comes back.</p></div></div>
<form class="card" method="post" action="${Link.with("/note", filter.given())}">
  @template.token(context = context)
  <div class="pad form">
    <p>${cause.cause()}<br><small>${Formats.number(cause.count())} in ${cause.queue()}</small></p>
    <label class="field">Note
      <input name="note" value="${cause.note() == null ? "" : cause.note().text()}" maxlength="1000" autocomplete="off" autofocus>
      <small>Leave it empty to remove it.</small>
    </label>
  </div>
  <footer>
    <a class="button" href="${Link.with("/dead-letters", filter.given())}">Cancel</a>
    @template.button(context = context, label = "Save", look = "primary")
  </footer>
</form>
`)
