@param long count
@param String behind
@if(count > 0)
  <p id="parked" class="banner warn">${Formats.count(count, "message")} with the same key ${count == 1 ? "is" : "are"} parked behind ${behind}, and will run after a discard. A restore does not take that back.</p>
@endif
