@param dev.warren.operations.QueueStatus queue
@if(queue.oldestAt() == null)<span class="zero">–</span>@else<span title="${Formats.exact(queue.oldestAt())}"><small>${Formats.qualifier(queue.oldestPrecision())}</small>${Formats.age(queue.oldestAt())}</span>@endif
