@import dev.warren.operations.QueueStatus
@param QueueStatus queue
!{String name = queue.name();}
<dl id="figures" class="card figures">
  <div><dt>Ready</dt><dd>@template.count(value = queue.ready())</dd></div>
  <div><dt>Oldest</dt><dd>@template.oldest(queue = queue)</dd></div>
  <div><dt>Unacked</dt><dd>@template.count(value = queue.unacked())</dd></div>
  <div><dt>Consumers</dt><dd>@template.count(value = (long) queue.consumers())</dd></div>
  <div><dt>Handled/s</dt><dd class="${queue.rate() == null || queue.rate() == 0 ? "zero" : ""}">${queue.rate() == null ? "–" : Formats.rate(queue.rate())}</dd></div>
  <div><dt>Scheduled</dt><dd>@template.count(value = queue.scheduled(), link = Link.to("/pending", "queue", name, "state", "scheduled"))</dd></div>
  @if(queue.ordered())
    <div><dt>Parked</dt><dd>@template.count(value = queue.parked(), link = Link.to("/pending", "queue", name, "state", "parked"))</dd></div>
  @endif
  <div><dt>Retrying</dt><dd>@template.count(value = queue.retrying(), tone = "warn", link = Link.to("/pending", "queue", name, "state", "retrying"))</dd></div>
  <div><dt>Dead</dt><dd>@template.count(value = queue.dead(), tone = "bad", link = Link.to("/dead-letters", "queue", name))</dd></div>
</dl>
