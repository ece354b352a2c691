@import dev.warren.store.HeldStatus.Attempt
@import java.time.Duration
@import java.util.List
@param List<Attempt> attempts
<ol class="entries" reversed>
  @for(int i = attempts.size() - 1; i >= 0; i--)
    !{Attempt attempt = attempts.get(i);}
    <li id="attempt-${attempt.number()}">
      <h3>Attempt ${attempt.number()} <small>@template.time(at = attempt.failedAt()) · took ${Formats.span(Duration.ofMillis(attempt.millis()))} · on ${attempt.instance()}</small></h3>
      <p class="error">${attempt.error()}</p>
      @if(attempt.stackTrace() != null)
        <details><summary>Stack trace</summary><pre class="lines" tabindex="0">${attempt.stackTrace()}</pre></details>
      @endif
    </li>
  @endfor
</ol>
