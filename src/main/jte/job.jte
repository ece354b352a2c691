@import dev.warren.store.HeldDeadLetters.DeadLetterAction
@import dev.warren.store.JobTable.*
@param PageContext context
@param JobProgress progress
@param long rest
@param java.util.Map<String, String> scope
!{BulkJob job = progress.job();}
@template.layout(context = context, title = progress.title(), section = "Dead letters", narrow = true, refreshSeconds = progress.refreshSeconds(), content = @`
<div id="heading" class="heading">
  <div>
    <h1>${progress.title()} <span class="pill ${progress.tone()}">${progress.label()}</span></h1>
    <p>Started by ${job.user()} @template.time(at = job.createdAt()).@if(progress.running()) It goes on if you leave this page, or Warren restarts.@endif</p>
  </div>
</div>
<section id="progress" class="card">
  <div class="pad">@template.bar(progress = progress)</div>
  <dl class="figures">
    @if(progress.replay())
      <div><dt class="dot good">Succeeded</dt><dd id="succeeded">@template.count(value = job.processed())</dd></div>
      <div>
        <dt class="dot bad">Failed again</dt>
        <dd id="failed">@template.count(value = job.failedAgain(), tone = "bad", link = Link.to("/dead-letters", "queue", job.filter().get("queue"), "since", job.createdAt()))</dd>
      </div>
      <div title="Back in the queue or retrying, with no result yet"><dt class="dot info">Under way</dt><dd>@template.count(value = progress.underWay())</dd></div>
    @else
      <div><dt class="dot good">${job.kind() == DeadLetterAction.DISCARD ? "Discarded" : "Restored"}</dt><dd id="moved">@template.count(value = job.sent())</dd></div>
    @endif
    <div title="Someone else had dealt with them"><dt class="dot quiet">Skipped</dt><dd>@template.count(value = job.skipped())</dd></div>
    <div><dt>${job.state() == JobState.CANCELLED ? "Left alone" : "To go"}</dt><dd>@template.count(value = progress.toGo())</dd></div>
  </dl>
  <dl class="facts pad">
    @template.filterFacts(filter = scope)
    @if(job.ratePerSecond() != null)<dt>Rate</dt><dd>${Formats.rate(job.ratePerSecond())} a second</dd>@endif
    @if(progress.timeLeft().isPresent())<dt>Time left</dt><dd>about ${Formats.span(progress.timeLeft().get())}</dd>@endif
  </dl>
  <footer>
    <a class="button" href="${Link.to("/dead-letters", "queue", job.filter().get("queue"))}">Back to dead letters</a>
    <div class="row">
      <div id="stop">
        @template.action(context = context, to = Link.to("/job/stop", "id", job.id()), label = "Stop", unavailable = progress.running() ? "" : "It has ended.")
      </div>
      @if(job.kind() == DeadLetterAction.DISCARD)
        @template.action(context = context, to = Link.to("/job/undo", "id", job.id()), label = "Undo", look = "primary")
      @elseif(rest > 0)
        <form id="rest" action="${Link.to("/replay")}">
          @template.hiddenFields(fields = job.filter())
          @template.button(context = context, label = "Replay the " + Formats.number(rest) + " still dead", look = progress.tone().equals("good") ? "primary" : "")
        </form>
      @endif
    </div>
  </footer>
</section>
`)
