@param Long value
@param String link = ""
@param String tone = ""
@if(value == null)
  <span class="zero" title="Not known at present">–</span>
@elseif(value == 0 || link.isEmpty())
  <span class="${value == 0 ? "zero" : ""}">${Formats.number(value)}</span>
@else
  <a class="${tone.isEmpty() ? "" : "toned " + tone}" href="${link}">${Formats.number(value)}</a>
@endif
