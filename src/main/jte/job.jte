@import dev.warren.store.HeldDeadLetters.DeadLetterAction
@import dev.warren.store.JobTable.*
@param PageContext context
@param JobProgress progress
@param long rest
@param boolean canUndo
@param String error
@param java.util.Map<String, String> scope
!{BulkJob job = progress.job();}
!{String deadAgain = Link.to("/dead-letters", "job", job.id());}
@template.layout(context = context, title = progress.title(), section = "Dead letters", narrow = true, refreshSeconds = progress.refreshSeconds(), content = @`
<div id="heading" class="heading">
  <div>
    <h1>${progress.title()} <span class="pill ${progress.tone()}">${progress.label()}</span></h1>
    <p>Started by ${job.user()} @template.time(at = job.createdAt()).@if(progress.running()) It goes on if you leave this page, or Warren restarts.@endif</p>
  </div>
</div>
@if(!error.isEmpty())
  <div id="error" class="banner bad form">
    <p class="error">${error}</p>
    @if(job.retrying() > 0)
      <p>${Formats.number(job.retrying())} will be retried.
        <a href="${Link.to("/pending", "queue", scope.get("queue"), "state", "retrying")}">All that are retrying</a>
        @if(job.failedAgain() > 0) · <a href="${deadAgain}">${Formats.number(job.failedAgain())} dead again</a>@endif</p>
    @endif
  </div>
@endif
<section id="progress" class="card">
  <div class="pad">@template.bar(progress = progress)</div>
  <dl class="figures">
    @if(progress.replay())
      @if(job.processed() > 0 || job.forwarded() == 0)
        <div><dt class="dot good">Succeeded</dt><dd id="succeeded">@template.count(value = job.processed())</dd></div>
      @endif
      <div>
        <dt class="dot bad">Failed again</dt>
        <dd id="failed">@template.count(value = progress.failed(), tone = "bad", link = job.retrying() > 0 ? "" : deadAgain)</dd>
      </div>
      @if(job.forwarded() > 0)
        <div title="In another application's queue, which does not report a success"><dt class="dot info">Forwarded</dt><dd id="forwarded">@template.count(value = job.forwarded())</dd></div>
      @endif
      <div title="Back in the queue, with no result yet"><dt class="dot info">Under way</dt><dd>@template.count(value = progress.underWay())</dd></div>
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
    <a class="button" href="${Link.with("/dead-letters", progress.origin())}">Back to dead letters</a>
    <div class="row">
      <div id="stop">
        @template.action(context = context, to = Link.to("/job/stop", "id", job.id()), label = "Stop", unavailable = progress.running() ? "" : "It has ended.")
      </div>
      @if(job.kind() == DeadLetterAction.DISCARD)
        @template.action(context = context, to = Link.to("/job/undo", "id", job.id()), label = "Undo", look = "primary",
            unavailable = canUndo || progress.running() ? "" : "Nothing that it discarded is left to restore.")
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
