@import java.util.Optional
@param PageContext context
@param Optional<Plot> plot
!{String chosen = context.text("span").isBlank() ? "15m" : context.text("span");}
<section id="charts" class="card">
  <header>
    <h2>Activity <small>all instances@if(plot.isPresent()), in steps of ${plot.get().step()}, UTC@endif</small></h2>
    <nav class="switch" aria-label="Time span">
      @for(String span : Plot.SPANS)
        <a href="${context.here("span", span)}" aria-current="${span.equals(chosen) ? "true" : null}">${span}</a>
      @endfor
    </nav>
  </header>
  @if(plot.isPresent())
    <div id="plots" class="columns">
      <figure class="chart">
        <figcaption>Throughput <small>messages a second</small></figcaption>
        <div id="throughput" data-chart="${plot.get().throughput()}"></div>
      </figure>
      <figure class="chart">
        <figcaption>Backlog <small>messages ready, at most</small></figcaption>
        <div id="backlog" data-chart="${plot.get().backlog()}"></div>
      </figure>
    </div>
  @else
    @template.state(kind = "unreachable", title = "Out of reach", content = @`<p>The charts are kept in the database.</p>`)
  @endif
</section>
