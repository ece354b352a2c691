@import dev.warren.operations.*
@import dev.warren.store.JobTable.BulkJob
@import java.util.*
@param PageContext context
@param Overview.Status status
@param List<QueueStatus> queues
@param List<StatusWarning> warnings
@param List<BulkJob> jobs
@param Map<String, Long> otherQueues
@param Optional<Plot> plot
@param Map<String, String> sparklines
!{boolean serious = warnings.stream().anyMatch(warning -> warning.tone().equals("bad"));}
!{String verdict = serious ? "Needs attention" : warnings.isEmpty() && !status.stale() ? "All is well" : "Worth a look";}
@template.layout(context = context, title = verdict, section = "Overview", refreshSeconds = 5, content = @`
<div id="heading" class="heading">
  <h1>${verdict}</h1>
  <div class="row">
    <span class="pill dot ${status.broker().up() ? "good" : "bad"}" title="Since ${Formats.exact(status.broker().since())}">Broker ${status.broker().up() ? "up" : status.broker().blocked() ? "blocked" : "down"}</span>
    <span class="pill dot ${status.database().up() ? "good" : "bad"}" title="Since ${Formats.exact(status.database().since())}">Database ${status.database().up() ? "up" : "down"}</span>
    @if(status.instances() != null && !status.stale())
      <span class="pill quiet" title="This page is from ${status.instance()}">${Formats.count(status.instances(), "instance")}</span>
    @endif
  </div>
</div>
@if(!warnings.isEmpty())@template.warnings(warnings = warnings)@endif
@template.jobs(jobs = jobs.stream().filter(job -> job.endedAt() == null).toList())
@template.charts(context = context, plot = plot)
<section id="queues" class="card">
  <header>
    <h2>Queues <small>${queues.size()}</small></h2>
    @if(status.stale())<span class="pill warn">Rate, retrying and dead are the last known</span>@endif
  </header>
  @if(queues.isEmpty())
    @template.state(kind = "no-match", title = "No queues yet", content = @`
      <p>Name one in the settings file, such as <code>warren.queue.orders.handler=sql</code>, and start Warren again.</p>
    `)
  @else
    @template.queueTable(queues = queues, sparklines = sparklines)
  @endif
</section>
@template.otherQueues(dead = otherQueues)
`)
