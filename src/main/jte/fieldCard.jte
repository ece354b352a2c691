@import java.util.Map
@param String title
@param Map<String, ?> fields
<section id="${title.toLowerCase(java.util.Locale.ROOT)}" class="card">
  <header><h2>${title}</h2></header>
  @if(fields.isEmpty())
    <p class="pad muted">None.</p>
  @else
    <dl class="facts pad">
      @for(var field : fields.entrySet())
        !{String value = String.valueOf(field.getValue());}
        <dt>${field.getKey()}</dt>
        <dd class="mono error">@if(value.length() > 1000)<details><summary>${Formats.count(value.length(), "character")}</summary>${value}</details>@else${value}@endif</dd>
      @endfor
    </dl>
  @endif
</section>
