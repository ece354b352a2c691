@import dev.warren.store.*
@import dev.warren.store.HeldDeadLetters.DeadLetterGroup
@import java.util.*
@param PageContext context
@param DeadLetterFilter filter
@param Page<DeadLetterGroup> causes
<section id="causes" class="card">
  <header>
    <h2>Causes <small>${Formats.number(causes.total())}</small></h2>
    @if(filter.group() != null)
      <a href="${context.here("group", "")}">Show every cause</a>
    @elseif(causes.next() != null && context.text("causes").isEmpty())
      <a href="${context.here("causes", "more")}">Show more causes</a>
    @elseif(causes.next() != null)
      <small>The ${causes.items().size()} largest. Filter to see others.</small>
    @endif
  </header>
  <table class="rows">
    <thead><tr><th class="number">Count</th><th>Cause</th><th>First</th><th>Last</th><th><span class="unseen">Actions</span></th></tr></thead>
    <tbody>
      @for(DeadLetterGroup cause : causes.items())
        !{Map<String, String> fields = new LinkedHashMap<>(filter.given());}
        !{fields.putAll(Map.of("queue", cause.queue(), "group", cause.group()));}
        !{String singly = cause.reason().bulkReplayRefusal();}
        <tr id="cause-${cause.group()}">
          <td class="number tight name">${Formats.number(cause.count())}</td>
          <td class="prose fill">
            <a class="clamp plain" href="${context.here("group", cause.group())}" title="${Formats.brief(cause.error())}">${cause.cause().isBlank() ? "No error was given" : cause.cause()}</a>
            <small>${cause.queue()} · ${cause.reason().word()}@if(context.caller().hasRole(dev.warren.config.Grant.ADMIN, cause.queue())) · <a href="${Link.with("/note", fields)}">${cause.note() == null ? "Add a note" : "Edit the note"}</a>@endif</small>
            @template.causeNote(note = cause.note())
          </td>
          <td class="tight" data-label="First">@template.time(at = cause.firstAt())</td>
          <td class="tight" data-label="Last">@template.time(at = cause.lastAt())</td>
          <td class="tight">
            <form class="row">
              @template.hiddenFields(fields = fields)
              @template.button(context = context, label = "Try ten", look = "small", action = Link.to("/try"), unavailable = singly)
              @template.button(context = context, label = "Replay", look = "small", action = Link.to("/replay"), unavailable = singly)
              @template.button(context = context, label = "Discard", look = "small", action = Link.to("/discard"))
            </form>
          </td>
        </tr>
      @endfor
    </tbody>
  </table>
</section>
