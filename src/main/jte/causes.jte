@import dev.warren.operations.*
@import dev.warren.store.Reason
@import java.util.*
@param Visit visit
@param Filter filter
@param Page<DeadLetterGroup> causes
<section id="causes" class="card">
  <header>
    <h2>Causes <small>${Show.number(causes.total())}</small></h2>
    @if(filter.group() != null)
      <a href="${visit.here("group", "")}">Show every cause</a>
    @elseif(causes.next() != null && visit.text("causes").isEmpty())
      <a href="${visit.here("causes", "more")}">Show more causes</a>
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
        !{String singly = cause.reason() == Reason.CONFLICT ? "A conflict is replayed only singly, from its own page." : "";}
        <tr id="cause-${cause.group()}">
          <td class="number tight name">${Show.number(cause.count())}</td>
          <td class="prose fill">
            <a class="clamp plain" href="${visit.here("group", cause.group())}" title="${Show.brief(cause.error())}">${cause.cause().isBlank() ? "No error was given" : cause.cause()}</a>
            <small>${cause.queue()} · ${cause.reason().word()}</small>
          </td>
          <td class="tight" data-label="First">@template.time(at = cause.firstAt())</td>
          <td class="tight" data-label="Last">@template.time(at = cause.lastAt())</td>
          <td class="tight">
            <form class="row">
              @template.carry(fields = fields)
              @template.button(visit = visit, label = "Try ten", look = "small", action = Link.to("/try"), unavailable = singly)
              @template.button(visit = visit, label = "Replay", look = "small", action = Link.to("/replay"), unavailable = singly)
              @template.button(visit = visit, label = "Discard", look = "small", action = Link.to("/discard"))
            </form>
          </td>
        </tr>
      @endfor
    </tbody>
  </table>
</section>
