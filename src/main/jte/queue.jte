@import dev.warren.operations.*
@import dev.warren.store.Page
@import dev.warren.store.HeldPending.BlockedKey
@import java.util.*
@param PageContext context
@param QueueStatus queue
@param Map<String, String> settings
@param Optional<PrefetchAdvice> advice
@param Optional<Plot> plot
@param Optional<Page<BlockedKey>> blocked
!{String name = queue.name();}
!{List<StatusWarning> warnings = StatusWarning.of(queue);}
!{String outage = plot.isEmpty() ? "The database is out of reach." : "";}
@template.layout(context = context, title = name, section = "Overview", refreshSeconds = 5, content = @`
<div id="heading" class="heading">
  <div>
    <h1>${name} @template.pill(state = queue.state())</h1>
    <p>Handler ${queue.handler()} · ${Formats.count(queue.instances(), "instance")} · ${Formats.number(queue.processed())} handled in all</p>
  </div>
  <div class="row">
    @template.action(context = context, to = Link.to("/queue/retry-now", "name", name, "span", context.text("span")), label = "Retry now",
        unavailable = Objects.equals(queue.retrying(), 0L) ? "No message waits for a retry." : outage)
    @if(queue.state() == QueueStatus.State.PAUSED)
      @template.action(context = context, to = Link.to("/queue/resume", "name", name, "span", context.text("span")), label = "Resume", look = "primary", unavailable = outage)
    @else
      @template.action(context = context, to = Link.to("/queue/pause", "name", name, "span", context.text("span")), label = "Pause",
          unavailable = queue.pausable() ? outage : "A scratch queue, or one that Warren does not consume, cannot be paused.")
    @endif
  </div>
</div>
@if(!warnings.isEmpty())@template.warnings(warnings = warnings, here = Link.queue(name))@endif
@if(queue.instances() == 0 && outage.isEmpty())
  <section id="forget" class="banner quiet heading">
    <span>If you removed this queue on purpose, Warren can stop listing it. Its messages and dead letters stay.</span>
    @template.action(context = context, to = Link.to("/queue/forget", "name", name), label = "Forget this queue")
  </section>
@endif
@if(queue.stale())<p id="last-known" class="banner warn">The figures from “Handled/s” on are the last known, as the database does not answer.</p>@endif
@template.queueFigures(queue = queue)
@template.charts(context = context, plot = plot)
@if(blocked.isPresent())@template.blockedKeys(context = context, page = blocked.get())@endif
<div id="more" class="columns">
  <div class="stack">
    @template.sendForm(context = context, queue = queue)
    @template.advice(advice = advice)
  </div>
  <section id="settings" class="card">
    <header><h2>Settings <small>as in effect</small></h2></header>
    <dl class="facts pad">
      @for(var setting : settings.entrySet())
        <dt>${setting.getKey()}</dt>
        <dd class="mono ${Set.of("none", "false").contains(setting.getValue()) ? "muted" : ""}">${setting.getValue()}</dd>
      @endfor
    </dl>
  </section>
</div>
`)
