@import dev.warren.operations.PrefetchAdvice
@import java.time.Duration
@import java.util.Optional
@param Optional<PrefetchAdvice> advice
<section id="advice" class="card">
  <header>
    <h2>Prefetch</h2>
    @if(advice.isPresent() && advice.get().advised() != advice.get().prefetch())
      <span class="pill warn">try prefetch=${advice.get().advised()}</span>
    @endif
  </header>
  <div class="pad form">
    @if(advice.isPresent())
      <p>${advice.get().text()}</p>
      <dl class="facts">
        <dt>Prefetch</dt><dd>${advice.get().prefetch()}</dd>
        <dt>Handling time</dt><dd>${Formats.span(Duration.ofNanos((long) (advice.get().handlingMillis() * 1e6)))} a message</dd>
        <dt>Broker round trip</dt><dd>${Formats.span(Duration.ofNanos((long) (advice.get().roundTripMillis() * 1e6)))}</dd>
      </dl>
    @else
      <p class="muted">There is advice here once a running instance has handled some messages.</p>
    @endif
  </div>
</section>
