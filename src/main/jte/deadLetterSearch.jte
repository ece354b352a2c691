@import dev.warren.operations.*
@import dev.warren.store.Reason
@import java.util.*
@param Visit visit
@param Filter filter
@param List<QueueStatus> queues
@param String path
<div id="heading" class="heading">
  <h1>Dead letters</h1>
  <nav class="switch" aria-label="State">
    <a href="${Link.with("/dead-letters", filter.given())}" aria-current="${path.equals("/dead-letters") ? "true" : null}">Open</a>
    <a href="${Link.with("/discarded", filter.given())}" aria-current="${path.equals("/discarded") ? "true" : null}">Discarded</a>
  </nav>
</div>
<form id="filter" class="fields" action="${Link.to(path)}" data-keep>
  <label class="field grow">Search<input type="search" name="text" value="${filter.text()}" placeholder="Text in the id, error or body"></label>
  @template.choice(visit = visit, name = "queue", options = queues.stream().map(QueueStatus::name).toList())
  @template.choice(visit = visit, name = "reason", options = Arrays.stream(Reason.values()).map(Reason::word).toList())
  @for(String time : List.of("since", "until"))
    <label class="field">${Show.capital(time)}
      <input name="${time}" value="${visit.text(time)}" placeholder="2h, or a time" title="How long ago, such as 30m, or a time, such as 2030-01-31T09:00Z">
    </label>
  @endfor
  @template.carry(fields = visit.sent(List.of("group")))
  <button>Filter</button>
  @if(!filter.given().isEmpty())<a class="button" href="${Link.to(path)}">Clear</a>@endif
</form>
