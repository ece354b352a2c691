@import dev.warren.operations.*
@import java.time.Duration
@import java.util.*
@param Visit visit
@param BulkJob plan
@param Filter filter
@param Map<String, String> fields
@param boolean trial
@param Duration kept
@param Page<DeadLetterGroup> causes
!{Move move = plan.kind();}
!{String verb = Show.capital(move.word());}
!{String question = verb + " " + Show.count(plan.total(), "dead letter") + "?";}
!{String back = Link.with(move == Move.RESTORE ? "/discarded" : "/dead-letters", filter.given());}
!{int safeRate = 50;}
@template.layout(visit = visit, title = question, section = "Dead letters", narrow = true, content = @`
<div class="heading">
  <div>
    <h1>${question}</h1>
    <p>
      @if(trial)The oldest go back to their queue, so that you can see whether the cause is mended.
      @elseif(move == Move.REPLAY)They go back to their queues, oldest first, and start their retries afresh.
      @elseif(move == Move.DISCARD)They will not be handled. You can undo this for ${Show.span(kept)}.
      @else They become open dead letters again. Nothing is sent.@endif
    </p>
  </div>
</div>
@if(plan.conflicts() > 0)
  <p class="banner warn">${Show.count(plan.conflicts(), "conflict")} will be left out. A conflict is replayed only singly, from its own page.</p>
@endif
<form class="card" method="post" action="${Link.to("/" + move.word())}">
  @template.token(visit = visit)
  @template.carry(fields = fields)
  @for(UUID id : visit.ids())<input type="hidden" name="ids" value="${id.toString()}">@endfor
  <div class="pad form">
    <dl class="facts">
      @if(!visit.ids().isEmpty())<dt>Only</dt><dd>the ${visit.ids().size()} that you selected</dd>@endif
      !{Map<String, String> shown = new LinkedHashMap<>(filter.given());}
      !{if (!causes.items().isEmpty()) shown.remove("group");}
      @template.filterFacts(filter = shown)
      @if(!causes.items().isEmpty())
        <dt>${causes.total() == 1 ? "Cause" : "Causes"}</dt>
        <dd class="form">
          @for(DeadLetterGroup cause : causes.items())
            <div>${cause.cause()}<br><small>${Show.number(cause.count())} in ${cause.queue()}</small></div>
          @endfor
          @if(causes.next() != null)<small>and ${Show.count(causes.total() - causes.items().size(), "other cause")}</small>@endif
        </dd>
      @endif
    </dl>
    @if(move == Move.REPLAY && !trial)
      <label class="field">Messages a second
        <input type="number" name="ratePerSecond" value="${safeRate}" min="0.001" max="1000000" step="any">
        <small>At ${safeRate} it takes about ${Show.span(Duration.ofSeconds(1 + plan.total() / safeRate))}. Left empty, it goes at full speed, and new messages queue behind it.</small>
      </label>
    @endif
  </div>
  <footer>
    <a class="button" href="${back}">Cancel</a>
    @template.button(visit = visit, label = verb + " " + Show.number(plan.total()), look = move == Move.DISCARD ? "danger" : "primary",
        unavailable = plan.total() == 0 ? "Nothing matches any more." : "")
  </footer>
</form>
`)
