@import dev.warren.store.Page
@import dev.warren.store.HeldPending.PendingMessage
@import dev.warren.store.HeldStatus.MessageState
@import java.util.*
@param PageContext context
@param Page<PendingMessage> page
@param List<String> queues
!{boolean filtered = !context.parameters().withoutBlanks().with("cursor", "").toMap().isEmpty();}
@template.layout(context = context, title = "Pending", section = "Pending", refreshSeconds = 5, content = @`
<div id="heading" class="heading">
  <div><h1>Pending</h1><p>What waits in the database: scheduled, retrying, or parked behind its key. Oldest first.</p></div>
  <form class="fields" action="${Link.to("/pending")}" data-keep>
    @template.choice(context = context, name = "queue", options = queues)
    @template.choice(context = context, name = "state", options = List.of("scheduled", "retrying", "parked"))
    @template.choice(context = context, name = "unsendable", options = List.of("true", "false"))
    <button>Filter</button>
  </form>
</div>
<section id="pending" class="card">
  @if(page.total() == 0 && !filtered)
    @template.state(kind = "empty", title = "Nothing is pending", content = @`<p>No message waits for its time, a retry or its turn.</p>`)
  @elseif(page.items().isEmpty())
    @template.noMatch(clear = Link.to("/pending"))
  @else
    <table class="rows">
      <thead>
        <tr><th>Message id</th><th>To</th><th>State</th><th>Due</th><th class="number">Attempts</th><th>Last error</th><th><span class="unseen">Actions</span></th></tr>
      </thead>
      <tbody>
        @for(PendingMessage message : page.items())
          <tr id="pending-${message.id().toString()}">
            <td class="label"><a class="mono clamp" href="${Link.message(Objects.toString(message.queue(), ""), message.messageId())}">${Formats.brief(message.messageId())}</a></td>
            <td class="label">
              @if(message.queue() != null)${message.queue()}@else${message.exchange()} <small>${message.routingKey()}</small>@endif
              @if(message.key() != null)<small>key ${message.key()}</small>@endif
            </td>
            <td>@template.pill(state = message.state())</td>
            <td data-label="Due">@if(message.dueAt() == null)<span class="zero">–</span>@else@template.time(at = message.dueAt())@endif</td>
            <td class="number" data-label="Attempts">@template.count(value = (long) message.attemptCount())</td>
            <td class="prose">
              @if(message.sendError() != null)<span class="clamp toned bad">Cannot be sent: ${Formats.brief(message.sendError())}</span>@endif
              <span class="clamp">${Formats.brief(message.error())}</span>
            </td>
            <td class="tight">
              @if(message.state() == MessageState.SCHEDULED)
                <details>
                  <summary>Cancel</summary>
                  @template.action(context = context, to = Link.to("/pending/cancel", "id", message.id(),
                      "queue", context.text("queue"), "state", context.text("state"), "unsendable", context.text("unsendable")), label = "Delete it for good", look = "small danger")
                </details>
              @endif
            </td>
          </tr>
        @endfor
      </tbody>
    </table>
    @template.pager(context = context, page = page)
  @endif
</section>
`)
