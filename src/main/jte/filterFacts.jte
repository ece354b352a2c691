@import java.util.Map
@param Map<String, String> filter
@if(!filter.containsKey("queue") && !filter.containsKey("group"))<dt>Queue</dt><dd>any</dd>@endif
@for(var part : filter.entrySet())
  <dt>${Formats.capital(part.getKey())}</dt>
  <dd class="${part.getKey().equals("group") ? "mono" : ""}">${part.getValue()}</dd>
@endfor
