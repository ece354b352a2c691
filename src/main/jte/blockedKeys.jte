@import dev.warren.store.Page
@import dev.warren.store.HeldPending.*
@import dev.warren.store.HeldStatus.MessageState
@param PageContext context
@param Page<BlockedKey> page
<section id="blocked" class="card">
  <header><h2>Blocked keys <small>${Formats.number(page.total())}</small></h2></header>
  @if(page.items().isEmpty())
    <p class="pad muted">No key waits behind a retry or a dead letter.</p>
  @else
    <table class="rows">
      <thead><tr><th>Key</th><th class="number">Waiting</th><th>Behind</th><th>State</th><th>Error</th></tr></thead>
      <tbody>
        @for(var key : page.items())
          !{PendingMessage head = key.head();}
          <tr id="key-${head.id().toString()}">
            <td class="label mono">${key.key()}</td>
            <td class="number" data-label="Waiting">${Formats.number(key.waiting())}</td>
            <td class="label" data-label="Behind">
              <a class="mono" href="${head.state() == MessageState.DEAD ? Link.deadLetter(head.id()) : Link.message(head.queue(), head.messageId())}">${Formats.brief(head.messageId())}</a>
            </td>
            <td>@template.pill(state = head.state())</td>
            <td class="prose"><span class="clamp">${Formats.brief(head.error())}</span></td>
          </tr>
        @endfor
      </tbody>
    </table>
  @endif
  @template.pager(context = context, page = page)
</section>
