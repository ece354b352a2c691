@import dev.warren.operations.Triage
@import dev.warren.store.HeldDeadLetters.DeadLetter
@param PageContext context
@param DeadLetter letter
@param long parked
@template.layout(context = context, title = "Erase", section = "Dead letters", narrow = true, content = @`
<div class="heading">
  <div>
    <h1>Erase this dead letter for good?</h1>
    <p>Its body, headers, edits, errors and stored reply are deleted. This cannot be undone. The audit keeps its message id, and who erased it.</p>
  </div>
</div>
@if(parked > 0)
  <p id="parked" class="banner warn">${Formats.count(parked, "message")} with the same key ${parked == 1 ? "is" : "are"} parked behind it, and will then run.</p>
@endif
<form class="card" method="post" action="${Link.to("/dead-letter/erase", "id", letter.id())}">
  @template.token(context = context)
  <dl class="facts pad">
    <dt>Message id</dt><dd class="mono">${Formats.brief(letter.messageId())}</dd>
    <dt>Queue</dt><dd>${letter.queue()}</dd>
    <dt>Error</dt><dd>${Formats.brief(letter.error())}</dd>
  </dl>
  <footer>
    <a class="button" href="${Link.deadLetter(letter.id())}">Cancel</a>
    @template.button(context = context, label = "Erase for good", look = "danger", unavailable = Triage.eraseRefusal(letter))
  </footer>
</form>
`)
