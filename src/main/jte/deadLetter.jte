@import dev.warren.store.Reason
@import dev.warren.store.HeldDeadLetters.*
@import dev.warren.store.HeldStatus.MessageState
@import java.util.*
@param PageContext context
@param DeadLetterDetails details
@param BodyView body
@param boolean edited
@param long parked
@param Optional<dev.warren.store.CauseNotes.Note> note
@param List<dev.warren.handler.email.Recipient> recipients
@param Optional<EditableText> editable
!{DeadLetter letter = details.letter();}
!{String closed = letter.state() == MessageState.DEAD ? "" : "It is no longer an open dead letter.";}
!{boolean external = letter.deadLetterQueue() != null;}
!{String noReplay = closed.isEmpty() && letter.reason() == Reason.UNKNOWN_ORIGIN ? letter.reason().bulkReplayRefusal() : closed;}
@template.layout(context = context, title = "Message", section = "Dead letters", refreshSeconds = letter.state() == MessageState.RETRYING ? 1 : letter.state() == MessageState.REPLAYED ? 3 : 10, content = @`
<div id="heading" class="heading">
  <div>
    <h1>${Formats.brief(letter.messageId())} @template.pill(state = letter.state())</h1>
    <p>In <a href="${external ? Link.to("/dead-letters", "queue", letter.queue()) : Link.queue(letter.queue())}">${letter.queue()}</a>
      · @if(external)taken from ${letter.deadLetterQueue()}@else died@endif @template.time(at = letter.diedAt()) · ${letter.reason().word()}
      @if(letter.type() != null) · <a href="${Link.to("/dead-letters", "type", letter.type())}" title="All of this type">${Formats.brief(letter.type())}</a>@endif
      @if(letter.discardedAt() != null) · discarded @template.time(at = letter.discardedAt()) by ${letter.discardedBy()}@endif</p>
  </div>
  <div class="row">
    <a class="button" href="${Link.to("/dead-letter/erase", "id", letter.id())}">Erase…</a>
    @if(letter.state() == MessageState.DISCARDED)
      @template.action(context = context, to = Link.to("/dead-letter/restore", "id", letter.id()), label = "Restore")
    @else
      @template.action(context = context, to = Link.to("/dead-letter/discard", "id", letter.id()), label = "Discard", unavailable = closed)
    @endif
    @template.action(context = context, to = Link.to("/dead-letter/replay", "id", letter.id()), label = "Replay", look = "primary", unavailable = noReplay)
  </div>
</div>
@if(closed.isEmpty())
  <div id="error" class="banner bad form">
    <p class="error">${letter.error()}</p>
    @if(letter.reason() == Reason.CONFLICT)
      <p>Another body was handled under this id. A replay handles this one as well, as a message of its own.</p>
    @endif
    @template.causeNote(note = note.orElse(null))
    <p><a href="${Link.to("/dead-letters", "group", letter.group())}">All with this cause</a></p>
  </div>
  @if(external)@template.originForm(context = context, letter = letter)@endif
@elseif(letter.state() == MessageState.REPLAYED)
  <p id="replayed" class="banner info">It is back in its queue. Warren cannot see whether the consumer succeeds. If it fails again, it returns here.</p>
@endif
@template.parked(count = parked, behind = "it")
<div id="details" class="columns wide-left">
  <div class="stack">
    @if(!recipients.isEmpty())@template.recipients(recipients = recipients, open = closed.isEmpty())@endif
    @template.body(context = context, details = details, body = body, edited = edited)
    @template.editForm(context = context, id = letter.id(), edits = details.edits(), editable = editable, closed = noReplay)
    <section id="attempts" class="card">
      <header><h2>Failed attempts <small>${details.attempts().size()}, newest first</small></h2></header>
      @template.attempts(attempts = details.attempts())
    </section>
  </div>
  <div class="stack">
    !{Map<String, Object> properties = new LinkedHashMap<>();}
    !{properties.put("exchange", details.exchange().isEmpty() ? "(default)" : details.exchange());}
    !{properties.put("routingKey", details.routingKey());}
    !{properties.compute("key", (name, none) -> details.key());}
    !{properties.putAll(details.properties());}
    @template.fieldCard(title = "Properties", fields = properties)
    @template.fieldCard(title = "Headers", fields = details.headers())
    <a href="${Link.to("/audit", "subject", letter.id())}">What people did with this message</a>
  </div>
</div>
`)
