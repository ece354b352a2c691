@import dev.warren.store.*
@import dev.warren.store.HeldDeadLetters.*
@import dev.warren.store.JobTable.BulkJob
@import java.time.Duration
@import java.util.*
@param PageContext context
@param BulkJob plan
@param DeadLetterFilter filter
@param Map<String, String> fields
@param boolean trial
@param long parked
@param Duration kept
@param Page<DeadLetterGroup> causes
!{DeadLetterAction action = plan.kind();}
!{String verb = Formats.capital(action.word());}
!{String question = verb + " " + Formats.count(plan.total(), "dead letter") + "?";}
!{String back = Link.with(action == DeadLetterAction.RESTORE ? "/discarded" : "/dead-letters", filter.given());}
!{int safeRate = 50;}
@template.layout(context = context, title = question, section = "Dead letters", narrow = true, content = @`
<div class="heading">
  <div>
    <h1>${question}</h1>
    <p>
      @if(trial)The oldest go back to their queue, so that you can see whether the cause is fixed.
      @elseif(action == DeadLetterAction.REPLAY)They go back to their queues, oldest first, and start their retries afresh.
      @elseif(action == DeadLetterAction.DISCARD)They will not be handled. You can undo this for ${Formats.span(kept)}.
      @else They become open dead letters again. Nothing is sent.@endif
    </p>
  </div>
</div>
@if(plan.conflicts() > 0)
  <p class="banner warn">${Formats.count(plan.conflicts(), "dead letter")} will be left out. A conflict is replayed only singly, from its own page, and one of unknown origin once its queue is set there.</p>
@endif
@template.parked(count = parked, behind = plan.total() == 1 ? "it" : "them")
<form class="card" method="post" action="${Link.to("/" + action.word())}">
  @template.token(context = context)
  @template.hiddenFields(fields = fields)
  @for(UUID id : context.parameters().ids())<input type="hidden" name="ids" value="${id.toString()}">@endfor
  <div class="pad form">
    <dl class="facts">
      @if(!context.parameters().ids().isEmpty())<dt>Only</dt><dd>the ${context.parameters().ids().size()} that you selected</dd>@endif
      !{Map<String, String> shown = new LinkedHashMap<>(filter.given());}
      !{if (!causes.items().isEmpty()) shown.remove("group");}
      @template.filterFacts(filter = shown)
      @if(!causes.items().isEmpty())
        <dt>${causes.total() == 1 ? "Cause" : "Causes"}</dt>
        <dd class="form">
          @for(DeadLetterGroup cause : causes.items())
            <div>${cause.cause()}<br><small>${Formats.number(cause.count())} in ${cause.queue()}</small></div>
          @endfor
          @if(causes.next() != null)<small>and ${Formats.count(causes.total() - causes.items().size(), "other cause")}</small>@endif
        </dd>
      @endif
    </dl>
    @if(action == DeadLetterAction.REPLAY && !trial)
      <label class="field">Messages a second
        <input type="number" name="ratePerSecond" value="${safeRate}" min="0.001" max="1000000" step="any">
        <small>At ${safeRate} it takes about ${Formats.span(Duration.ofSeconds(1 + plan.total() / safeRate))}. Left empty, it goes at full speed, and new messages queue behind it.</small>
      </label>
    @endif
  </div>
  <footer>
    <a class="button" href="${back}">Cancel</a>
    @template.button(context = context, label = verb + " " + Formats.number(plan.total()), look = action == DeadLetterAction.DISCARD ? "danger" : "primary",
        unavailable = plan.total() == 0 ? "Nothing matches any more." : "")
  </footer>
</form>
`)
