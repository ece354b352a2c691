@import gg.jte.Content
@param String kind
@param String title
@param Content content
<%-- kind is empty, no-match, unreachable or refused. --%>
!{String tone = switch (kind) { case "empty" -> "good"; case "unreachable" -> "bad"; case "refused" -> "warn"; default -> "quiet"; };}
<div class="state ${kind} ${tone}">
  <svg class="tint" viewBox="0 0 24 24" aria-hidden="true">
    @if(kind.equals("empty"))
      <path d="M5 13l4.5 4.5L19 7"/>
    @elseif(kind.equals("no-match"))
      <path d="M10.5 4a6.5 6.5 0 1 0 .01 0M15.5 15.5L21 21"/>
    @elseif(kind.equals("unreachable"))
      <path d="M12 3a9 9 0 1 0 .01 0M5.6 5.6l12.8 12.8"/>
    @else
      <path d="M12 4v10m0 5v.01"/>
    @endif
  </svg>
  <h2>${title}</h2>
  ${content}
</div>
