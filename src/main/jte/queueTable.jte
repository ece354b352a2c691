@import dev.warren.operations.QueueStatus
@import java.util.*
@param List<QueueStatus> queues
@param Map<String, String> sparklines
<table class="rows">
  <thead>
    <tr>
      <th>Queue</th><th>State</th><th class="number">Ready</th><th class="number">Oldest</th>
      <th class="number">Unacked</th><th class="number">Consumers</th><th class="number">Handled/s</th>
      <th>@if(!sparklines.isEmpty())Last 5 min@endif</th><th class="number">Retrying</th><th class="number">Dead</th>
    </tr>
  </thead>
  <tbody>
    @for(QueueStatus queue : queues)
      <tr id="queue-${queue.name()}">
        <td class="lead"><a class="name" href="${Link.queue(queue.name())}">${queue.name()}</a> <small>${queue.handler().equals("none") ? "declared only" : queue.handler()}</small></td>
        <td title="${queue.cause()}">@template.pill(state = queue.state())</td>
        <td class="number" data-label="Ready">@template.count(value = queue.ready())</td>
        <td class="number" data-label="Oldest">@template.oldest(queue = queue)</td>
        <td class="number" data-label="Unacked">@template.count(value = queue.unacked())</td>
        <td class="number" data-label="Consumers">@template.count(value = (long) queue.consumers())</td>
        <td class="number ${queue.rate() == null || queue.rate() == 0 ? "zero" : ""}" data-label="Handled/s">${queue.rate() == null ? "–" : Formats.rate(queue.rate())}</td>
        <td class="tight wide-only">
          <svg class="spark" viewBox="0 0 100 20" aria-hidden="true"><path d="${sparklines.get(queue.name())}"/></svg>
        </td>
        <td class="number" data-label="Retrying">
          @template.count(value = queue.retrying(), tone = "warn", link = Link.to("/pending", "queue", queue.name(), "state", "retrying"))
        </td>
        <td class="number" data-label="Dead">
          @template.count(value = queue.dead(), tone = "bad", link = Link.to("/dead-letters", "queue", queue.name()))
        </td>
      </tr>
    @endfor
  </tbody>
</table>
