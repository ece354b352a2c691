@import java.util.List
@param List<StatusWarning> warnings
@param String here = ""
<ul id="warnings" class="card warnings">
  @for(StatusWarning warning : warnings)
    <li class="dot ${warning.tone()}">
      <div>
        <strong>${warning.headline()}</strong>
        @if(warning.age() != null)
          !{var since = warning.age().since();}
          <span class="muted">since <time datetime="${since.toString()}">${Formats.exact(since)}</time> (${Formats.qualifier(warning.age().precision())}${Formats.age(since)})</span>
        @endif
        @if(!warning.detail().isEmpty())<p class="muted clamp">${warning.detail()}</p>@endif
      </div>
      @if(!warning.link().isEmpty() && !warning.link().equals(here))
        <a href="${warning.link()}" aria-label="Inspect: ${warning.headline()}">Inspect</a>
      @endif
    </li>
  @endfor
</ul>
