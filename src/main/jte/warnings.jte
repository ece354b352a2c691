@import java.util.List
@param List<StatusWarning> warnings
@param String here = ""
<ul id="warnings" class="card warnings">
  @for(StatusWarning warning : warnings)
    <li class="dot ${warning.tone()}">
      <div>
        <strong>${warning.headline()}</strong>
        @if(warning.since() != null)
          <span class="muted">since <time datetime="${warning.since().toString()}">${Formats.exact(warning.since())}</time> (${Formats.age(warning.since())})</span>
        @endif
        @if(!warning.detail().isEmpty())<p class="muted clamp">${warning.detail()}</p>@endif
      </div>
      @if(!warning.link().isEmpty() && !warning.link().equals(here))
        <a href="${warning.link()}" aria-label="Inspect: ${warning.headline()}">Inspect</a>
      @endif
    </li>
  @endfor
</ul>
