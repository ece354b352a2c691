@import java.util.List
@param Visit visit
@param String name
@param List<String> options
!{String chosen = visit.text(name);}
<label class="field">${Show.capital(name)}
  <select name="${name}">
    <option value="">Any</option>
    @for(String option : options)
      <option value="${option}" selected="${option.equals(chosen)}">${option}</option>
    @endfor
    @if(!chosen.isEmpty() && !options.contains(chosen))<option value="${chosen}" selected>${chosen}</option>@endif
  </select>
</label>
