@import dev.warren.store.Page
@import dev.warren.store.AuditTable.AuditEntry
@import java.util.*
@param PageContext context
@param Page<AuditEntry> page
@param List<String> queues
!{boolean filtered = !context.parameters().withoutBlanks().with("cursor", "").toMap().isEmpty();}
@template.layout(context = context, title = "Audit", section = "Audit", refreshSeconds = 10, content = @`
<div id="heading" class="heading">
  <div><h1>Audit</h1><p>Who did what, here or through the API. Newest first.</p></div>
  <form class="fields" action="${Link.to("/audit")}" data-keep>
    @template.choice(context = context, name = "queue", options = queues)
    <label class="field">User<input name="user" value="${context.text("user")}" placeholder="Any" size="10"></label>
    <label class="field">Action<input name="action" value="${context.text("action")}" placeholder="Any" size="10"></label>
    <label class="field">Message id or cause<input type="search" name="text" value="${context.text("text")}" placeholder="Any"></label>
    @if(!context.text("subject").isBlank())
      <input type="hidden" name="subject" value="${context.text("subject")}">
      <a class="button" href="${context.here("subject", "")}" title="Remove this filter">Only one message ×</a>
    @endif
    <button>Filter</button>
  </form>
</div>
<section id="audit" class="card">
  @if(page.total() == 0 && !filtered)
    @template.state(kind = "empty", title = "Nobody has had to step in", content = @`<p>Each pause, replay, edit and discard is recorded here.</p>`)
  @elseif(page.items().isEmpty())
    @template.noMatch(clear = Link.to("/audit"))
  @else
    <table class="rows">
      <thead><tr><th>When</th><th>Who</th><th>Action</th><th>Queue</th><th>Detail</th></tr></thead>
      <tbody>
        @for(AuditEntry entry : page.items())
          <tr id="entry-${entry.id()}">
            <td class="tight muted"><time datetime="${entry.at().toString()}">${Formats.exact(entry.at())}</time></td>
            <td class="label">${entry.user()}</td>
            <td class="tight name">
              @if(entry.subject() == null || Set.of("cancel", "erase").contains(entry.action()))${entry.action()}
              @else<a href="${entry.action().contains("bulk") ? Link.job(entry.subject()) : Link.deadLetter(entry.subject())}">${entry.action()}</a>@endif
            </td>
            <td class="label">${entry.queue()}</td>
            <td class="prose"><span class="clamp">${entry.detail()}</span></td>
          </tr>
        @endfor
      </tbody>
    </table>
    @template.pager(context = context, page = page)
  @endif
</section>
`)
