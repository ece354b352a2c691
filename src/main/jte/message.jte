@import dev.warren.store.HeldStatus.*
@import java.util.List
@param PageContext context
@param String id
@param List<MessageStatus> found
@param List<dev.warren.store.AuditTable.AuditEntry> cancelled
!{var shown = found.stream().filter(message -> cancelled.isEmpty() || message.state() != MessageState.UNKNOWN).toList();}
!{boolean awaited = shown.stream().anyMatch(message -> message.state() == MessageState.UNKNOWN);}
@template.layout(context = context, title = "Message", narrow = true, refreshSeconds = awaited ? 1 : 5, content = @`
<div id="heading" class="heading"><div><h1>Message</h1><p class="mono">${Formats.brief(id)}</p></div></div>
@if(shown.isEmpty() && cancelled.isEmpty())
  <section id="none" class="card">
    @template.state(kind = "no-match", title = "No queue knows this id", content = @`
      <p>It may still be in the broker, or was handled too long ago. For part of an id,
        <a href="${Link.to("/dead-letters", "text", Formats.brief(id))}">search the dead letters</a>.</p>
    `)
  </section>
@endif
@for(MessageStatus message : shown)
  <section id="in-${message.queue()}" class="card">
    <header>
      <h2>@if(message.queue().isEmpty())For an exchange@else In <a href="${Link.queue(message.queue())}">${message.queue()}</a>@endif</h2>
      @template.pill(state = message.state())
    </header>
    <p class="pad">
      @if(message.state() == MessageState.UNKNOWN)It is still in the broker, or Warren has never seen it.@endif
      @if(message.state() == MessageState.PARKED)It waits behind an earlier message with its key.@endif
      @if(message.processedAt() != null)Handled @template.time(at = message.processedAt()).@endif
      @if(message.dueAt() != null)Due @template.time(at = message.dueAt()).
      @elseif(message.state() == MessageState.RETRYING)It is back in the queue for another attempt.@endif
      @if(message.deadLetterId() != null)<a href="${Link.deadLetter(message.deadLetterId())}">Open the dead letter</a>@endif
    </p>
    @if(message.state() == MessageState.SCHEDULED)
      <details class="pad">
        <summary>Cancel</summary>
        @template.action(context = context, to = Link.to("/message/cancel", "queue", message.queue(), "id", message.id()), label = "Delete it for good", look = "small danger")
      </details>
    @elseif(message.state() == MessageState.RETRYING && message.dueAt() != null)
      <div class="pad">@template.action(context = context, to = Link.to("/message/retry-now", "queue", message.queue(), "id", message.id()), label = "Retry now")</div>
    @endif
    @template.attempts(attempts = message.attempts())
  </section>
@endfor
@for(var entry : cancelled)
  <section id="cancelled-${entry.id()}" class="card">
    <header><h2>${entry.queue() == null ? "For an exchange" : "In " + entry.queue()}</h2><span class="pill quiet">cancelled</span></header>
    <p class="pad">Cancelled by ${entry.user()} @template.time(at = entry.at()).</p>
  </section>
@endfor
`)
