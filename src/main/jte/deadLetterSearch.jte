@import dev.warren.store.*
@import java.util.*
@param PageContext context
@param DeadLetterFilter filter
@param List<String> queues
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
  @template.choice(context = context, name = "queue", options = queues)
  @template.choice(context = context, name = "reason", options = Arrays.stream(Reason.values()).map(Reason::word).toList())
  <label class="field">Type<input name="type" value="${filter.type()}" placeholder="Any" title="The whole message type"></label>
  @for(String time : List.of("since", "until"))
    <label class="field">${Formats.capital(time)}
      <input name="${time}" value="${context.text(time)}" placeholder="2h, or a time" title="How long ago, such as 30m, or a time, such as 2030-01-31T09:00Z">
    </label>
  @endfor
  @for(String name : List.of("group", "job"))
    @if(filter.given().containsKey(name))
      <input type="hidden" name="${name}" value="${filter.given().get(name)}">
      <a class="button" href="${context.here(name, "")}" title="Remove this filter">Only one ${name.equals("job") ? "bulk action" : "cause"} ×</a>
    @endif
  @endfor
  <button>Filter</button>
  @if(!filter.given().isEmpty())<a class="button" href="${Link.to(path)}">Clear</a>@endif
</form>
