@import java.util.Map
@param Map<String, String> filter
@if(!filter.containsKey("queue") && !filter.containsKey("group"))<dt>Queue</dt><dd>any</dd>@endif
@for(var part : filter.entrySet())
  @if(part.getKey().equals("job"))
    <dt>Only</dt><dd>those of <a href="${Link.to("/job", "id", part.getValue())}">one bulk action</a></dd>
  @else
    <dt>${Formats.capital(part.getKey())}</dt>
    <dd class="${part.getKey().equals("group") ? "mono" : ""}">${part.getValue()}</dd>
  @endif
@endfor
