@import java.util.List
@param PageContext context
@param String name
@param List<String> options
!{String chosen = context.text(name);}
<label class="field">${Formats.capital(name)}
  <select name="${name}">
    <option value="">Any</option>
    @for(String option : options)
      <option value="${option}" selected="${option.equals(chosen)}">${option}</option>
    @endfor
    @if(!chosen.isEmpty() && !options.contains(chosen))<option value="${chosen}" selected>${chosen}</option>@endif
  </select>
</label>
