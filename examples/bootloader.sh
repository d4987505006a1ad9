#!/bin/sh
# The console of firmware-example's uart_protocol, bug included, for trying learnlet without a board.
state=idle
while read -r command; do
  case $state:$command in
    *:reset) state=idle; echo BOOT ;;
    locked:*) echo LOCKED ;;
    *:hello) state=greeted; echo READY ;;
    greeted:key | warned:key) state=open; echo OK ;;
    greeted:badkey) state=warned; echo DENIED ;;
    warned:badkey) state=locked; echo LOCKED ;;
    open:write) echo OK ;;
    *) echo ERROR ;;
  esac
done
