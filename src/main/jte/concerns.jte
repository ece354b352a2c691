@import java.util.List
@param List<Concern> concerns
@param String here = ""
<ul id="concerns" class="card concerns">
  @for(Concern concern : concerns)
    <li class="dot ${concern.tone()}">
      <div>
        <strong>${concern.headline()}</strong>
        @if(concern.since() != null)
          <span class="muted">since <time datetime="${concern.since().toString()}">${Show.exact(concern.since())}</time> (${Show.age(concern.since())})</span>
        @endif
        @if(!concern.detail().isEmpty())<p class="muted clamp">${concern.detail()}</p>@endif
      </div>
      @if(!concern.link().isEmpty() && !concern.link().equals(here))
        <a href="${concern.link()}" aria-label="Inspect: ${concern.headline()}">Inspect</a>
      @endif
    </li>
  @endfor
</ul>
